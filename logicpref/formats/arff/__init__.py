"""Reads a multi-label data set in Weka's ARFF format as a case base.

The entry point is `read_arff` in `cases`, which finds the label attributes and builds the model. It
has `table` parse the header and the rows. That module uses `tokens` to split each line into words,
and `dates` to read dates.
"""
