from rhetorica.cli import main

main()
