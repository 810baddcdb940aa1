"""Reads and writes the XML nets and queries of the tools GenCPnet and CRISNER.

XML is read by translating it into `.cpn` statements, so that one reader checks both formats.

- `tree` parses a file into elements that know their lines.
- `reader` translates a root element; its `statements` is the entry point.
- `network` does so for CRISNER's older dialect.
- `rows` translates one row of a conditional preference table (CPT), for either dialect.
- `writer` writes a net; its `xml_text` is the entry point.
"""
