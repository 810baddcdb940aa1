"""The report on a short list, as HTML or Markdown, for someone who has never seen logicpref.

Its entry point is `saving.save_ranking`. A report has no file paths and none of the project's own
terms, and states only what is exact. It knows a variable by its name alone, and so says that a
price is "$120 more", and never that an item is "dearer".

- `content` defines a `Report`, which is plain text and knows nothing of rankings or of markup.
- `ranking` makes the report on a ranking, from `wishes`, `comparison` and `left_out`.
- `front` makes that on the best configurations of a product.
- `agreement` makes that on the choice of a group, with the sentences of `group_wording`.
- `wishes` says what a model asks for, with the values and conditions that `plain_words` words.
- `comparison` sets the items side by side, and finds what each gives up against the others.
- `left_out` accounts for all the other items.
- `rendering` fills in the two Jinja templates beside it, and keeps users' text from being markup.
- `saving` writes a result as a report or as a table, by the file's extension.
"""
