"""Preference elicitation: finds a person's best item or outcome from a few pairwise questions.

The entry point is `Interview` in `interview`. The method is Bayesian: the person has an unknown
linear utility, answers by the logit model, and is asked the question with the greatest expected
value of information (as in Chajewska, Koller and Parr, 2000). Stated rules act as hard knowledge:
nothing that they entail is asked, and nothing that they dominate is picked.

Setting up, which happens once:

1. A candidate source says what can be shown and picked. `candidates` has the interface and the
   source for a catalogue. `proposals` has the source for all feasible outcomes of a model.
2. `prior` builds a normal prior over the coefficients of the utility, whose terms and slopes are in
   `features`. `population` adapts it to what other people chose, and `similar_cases` takes its
   components from the cases near a problem.

After each answer, `belief_state` is rebuilt from all the answers so far:

3. `posterior` computes the posterior by expectation propagation, and draws utilities from it.
   `stated_flips` truncates it where it would go against a stated rule.
4. The source gives the candidates, and picks the undominated one of highest expected utility.
5. `questions` ranks pairs of candidates, and finds the first that the rules leave open.

`results` has the records that the caller sees. Nothing here reads or writes a file:
`formats.interviews` does that, and `cli.ask` runs the dialogue.
"""
