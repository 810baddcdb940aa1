"""Answers to queries, and the proofs that they carry.

Every verdict comes with a certificate that can be checked without trusting the search: a flipping
sequence for entailment, and a refutation otherwise. docs/how-it-works.md defines them.

- `forms` defines each form of proof, coded and named, and converts between those and JSON.
- `real_steps` turns steps on a finite abstraction into steps with real numbers.
- `answers` defines the public results that hold a proof.
- `reasons` finds the statements that allow each step, for explanations.
"""
