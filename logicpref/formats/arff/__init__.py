"""ARFF, as Weka describes it: text to a table, and a multi-label table to a case base."""
