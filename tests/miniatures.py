"""Made-up releases in the layouts of real treebanks."""

from samples import rs3


def _row(id, form, misc="_"):
    return "\t".join([str(id), form, *"_" * 7, misc]) + "\n"


def _gum_document(words):
    first, second, stop = words
    conllu = "# newpar\n" + _row(1, first, "Discourse=ROOT:1:0") + "\n# newpar\n"
    conllu += _row(1, second, "Discourse=causal-cause:2->1:0|SpaceAfter=No") + _row(2, stop)
    tree = rs3("s 1 3 span, s 2 1 causal-cause, span 3", "causal-cause:rst")
    signal = '<signal source="2" type="graphical" subtype="stop" tokens="3"/></body>'
    # The tree file spells a word differently, as a few real ones do.
    tree = tree.replace("unit 1", first.replace("ou", "o")).replace("unit 2", f"{second} {stop}")
    return conllu, tree.replace("</body>", signal)


def gum_files():
    documents = {
        "GUM_news_harbour": ("train", ("Harbour", "Storms", ".")),
        "GUM_bio_baker": ("test", ("Baker", "Bread", "!")),
        "GUM_reddit_hidden": ("test", ("___", "____", "_")),
    }
    files = {"splits.md": "# Splits\n\nA note.\n"}
    for name, (split, words) in documents.items():
        files[f"dep/{name}.conllu"], files[f"rst/rstweb/{name}.rs4"] = _gum_document(words)
        files["splits.md"] += f"\n## {split}\n\n  * {name}\n"
    return files


def rstdt_files():
    tree = (
        "( Root (span 1 3)\n"
        "( Nucleus (leaf 1) (rel2par span) (text _!Shares fell_!) )\n"
        "( Satellite (leaf 2) (rel2par reason) (text _!as oil rose.<P>_!) )\n"
        "( Satellite (leaf 3) (rel2par comment-e) (text _!Few cared._!) )\n)\n"
    )
    files = {}
    for name in (
        "TRAINING/wsj_0601.out",
        "TRAINING/wsj_0618.out",
        "TRAINING/file1",
        "TEST/wsj_0602.out",
    ):
        path = f"data/RSTtrees-WSJ-main-1.0/{name}"
        files[path] = "Shares fell as oil rose. \n\nFew cared. \n"
        files[f"{path}.dis"] = tree
        files[f"{path}.edus"] = "Shares fell\nas oil rose.\nFew cared.\n"
    return files
