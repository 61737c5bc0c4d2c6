"""Pages and study reports from before they named Rhetorica as their generator."""

UNMARKED_START = (
    rb"content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-[^']+'; "
    rb'img-src data:">\s*<meta name="viewport"[^>]*>\s*<link rel="icon" href="data:,">'
    rb"|</title><style>\s*body \{ font: 15px/1\.5 system-ui, sans-serif; max-width: 75rem;"
)
