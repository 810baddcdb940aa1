"""The XML nets and queries of GenCPnet and CRISNER."""
