"""Turns results into what people see: text, HTML, drawings and plots.

Nothing here prints. A text view takes a result of the library and yields `text.Line` values, which
are styled strings and tables. A front end then renders them: `logicpref.cli.output` for a terminal,
and `html` for notebooks and the studio. So all front ends use the same wording.

- `text` defines lines and tables, and escapes users' text.
- `answers` words a dominance query with its proof, and `check` the report on a model.
- `best`, `rankings`, `explanations` and `differences` word the results of best, rank, why and diff.
- `learning` words those of learn, evaluate and shares, and `cbr` those of ideal and recommend.
- `pruning` words the result of prune, and `agreements` that of agree.
- `options` words what is still open in a product.
- `interviews` words the questions and the short list of an interview.
- `report` writes a short list as a page or as Markdown, for a reader who does not know logicpref.
- `notebook` builds the HTML that Jupyter shows for models and results.
- `drawing` draws nets, orders and proofs as graphs, for Graphviz or Mermaid.
- `plots` has what all matplotlib plots share, and `fonts` finds fonts for unusual characters.
- `worths` plots the part-worths of a utility. Its entry point is the public `plot_utility`.
- `studies` prints and saves a study, whose plots come from `learnability`, `cbr_plots` or
  `surveys`.
"""
