"""The stated limits, in one place. docs/limits.md lists them for users.

Input past a `Limit` is refused before the costly work starts. The plain numbers at the end bound
the memory of searches, which answer `unknown` when they reach one.
"""

from typing import NamedTuple

from logicpref.base.errors import LimitError
from logicpref.base.problems import Place

DEFAULT_TIMEOUT = 60.0
LEARNING_TIMEOUT = 300.0
ADVICE_SECONDS = 2.0  # for advice that nobody asked to wait for
ERRORS_SHOWN = 20
LARGEST_SPELLED_OUT = 10**12


class Limit(NamedTuple):
    """The `most` of some `unit` that an input may have, and `advice` for one that has more."""

    most: int
    unit: str
    advice: str = ""

    def check(self, amount: float, subject: str, place: Place | None = None) -> None:
        """Raise `LimitError` if `subject` has more than the limit allows."""
        if amount > self.most:
            size = f"{int(amount):,}" if amount < LARGEST_SPELLED_OUT else "too many"
            message = f"{subject} has {size} {self.unit}; the limit is {self.most:,}."
            raise LimitError(f"{message} {self.advice}".rstrip(), place)


def pair_cells(variables: int) -> int:
    """Return how many values a comparison counts as. Its weight, case and place take eight."""
    return max(8, variables)


FILE_BYTES = Limit(400_000_000, "bytes")
XML_BYTES = Limit(50_000_000, "bytes", "The .cpn form of a net is much smaller.")
STATEMENT_LENGTH = Limit(5_000_000, "characters")
TABLE_LENGTH = Limit(20_000_000, "characters", "Join rows with * and {a, b}.")  # it cannot be split
CLAUSES = Limit(1_000_000, "clauses")  # each takes about a kilobyte
# A walk over a formula takes up to six of Python's 1,000 stack frames for each level.
NESTING = Limit(100, "levels", "Split it, or give a part a label of its own.")
KIND_DEPTH = Limit(100, "kinds above it", "Merge some of them.")  # each member stores them all
VARIABLES = Limit(50_000, "variables")
VALUES = Limit(1_000, "values")
NUMBERS = Limit(16_000, "different numbers", "Round them.")  # each takes two of an int16's codes
STATED_NUMBERS = Limit(100, "different numbers in rules and trade-offs, mirror images included")
CHOSEN_NUMBERS = Limit(  # with two samples between each two, these are as many as `VALUES`
    332, "numbers for best to tell apart", "Name fewer in constraints, or rank a catalogue."
)
NUMBER_DIGITS = 30
NUMBER_DECIMALS = 100
TOTAL_UNITS = Limit(10**15, "of its smallest units", "Round its amounts.")  # a float holds these
TANGLED_CONTEXTS = Limit(2**22, "contexts", "Make it depend on fewer variables.")
TANGLED_RULE_CONTEXTS = Limit(2**28, "contexts, rule by rule", "Merge rules, or use fewer parents.")
PRIORITY_PAIRS = Limit(2_000_000, "pairs of variables in priorities", "Use fewer or shorter ones.")
PRIORITY_RULES = Limit(1_000_000, "rules, counted once for each priority", "Use fewer priorities.")
TABLE_ROWS = Limit(2**22, "table rows", "Allow fewer parents.")
DATA_CELLS = Limit(200_000_000, "values (rows times columns)")
CATALOGUE_ROWS = Limit(5_000_000, "rows", "Filter it first.")
SHEET_ROWS = Limit(2**20 - 1, "rows", "A sheet holds no more. Write a .csv file.")
SHEET_COLUMNS = Limit(2**14, "columns", "A sheet holds no more. Write a .csv file.")
SHEET_CELL = Limit(2**15 - 1, "characters", "A sheet's cell holds no more. Write a .csv file.")
QUERY_CELLS = Limit(20_000_000, "values (queries times variables)", "Split the file.")
LEARNED_VALUES = Limit(64, "values to learn an order over", "Group them, or use tradeoff.")
TABLE_CLAUSES = Limit(5_000_000, "clauses for its table", "Allow fewer parents.")
GENERATED_RULES = Limit(1_000_000, "rules", "Ask for fewer parents or values.")
ENUMERATED = Limit(2**21, "outcomes to enumerate", "Use hill, or exact with a Hamming distance.")
OWN_DISTANCE_CALLS = Limit(5_000_000, "calls of your distance to make", "Use hill.")
VOTE_OUTCOMES = Limit(2**12, "outcomes to enumerate", "Use hill, or a Hamming distance.")
EXACT_CHORDS = Limit(2_000_000, "linear pieces in its likelihood", "Use hill or enumerate.")
RELAXATION_VALUES = Limit(64, "values of one variable", "Use exact or cpsat.")
RELAXATION_CELLS = Limit(50_000_000, "values (pairs times variables times the widest)", "Use hill.")
PRUNED_CASES = Limit(30_000, "cases to prune", "Prune parts of it.")  # each is set against each
COEFFICIENTS = Limit(4_000, "coefficients", "Leave out attributes with very many values.")
KNOWN_ANSWERS = Limit(2_000, "comparisons in no case")
PLOTTED = Limit(120, "panels")
MATRIX_ITEMS = 10_000  # three bits for each pair of so many items take 40 MB
GROUP_ITEMS = Limit(MATRIX_ITEMS, "items", "Narrow them with a constraint in a shared file.")
PIXELS = Limit(200_000_000, "pixels", "Use fewer dots per inch.")
EDITED = Limit(2_000_000, "characters", "The commands read far larger files.")
# The studio reads its catalogue again after each edit, which takes some seconds at this size.
UPLOAD = Limit(50_000_000, "bytes", "Leave out some rows or columns, and upload it again.")
DRAWN = Limit(2_000, "boxes")
DRAWN_ORDER = Limit(256, "outcomes", "Draw it over a catalogue, or over named outcomes.")
XML_STATEMENTS = Limit(150_000, "statements")
XML_ELEMENTS = Limit(2_000_000, "conditions, preferences and freed variables")
XML_TRADE_OFFS = Limit(1_000, "trade-offs", "It frees too many of the variables that it tests.")
DISTANCE_WEIGHT = 100
# The limit on an amount in a utility, and on its error. Numbers may differ by only 1e-100, so a
# learned worth per unit can pass 1e100. This limit times any number still has a finite square.
LARGEST_WORTH = 1e120
LARGEST_WEIGHT = 1e12  # of a comparison or a solution; sums of many are still precise as floats
ASP_INTEGERS = Limit(2**31 - 1, "as a sum of counts", "It is too large for clingo.")
GROUND_RULES = Limit(20_000_000, "ground rules, by estimate", "It is too large for clingo.")

# The search for clashing rules takes about 50 microseconds a case, and needs two cases for each
# rule of a binary variable. Past this, the rules count as tangled.
CLASH_CASES = 10_000
CLASH_CASES_PER_RULE = 20
GAP_EFFORT = 5_000_000  # looks at a rule, in the search for contexts that none covers: about 2 s
TABLE_ORDER_CELLS = 2**27  # pairs of values, over all the distinct orders of one table

# Past these, a search answers `unknown` instead of taking more memory.
SWEEP_LITERALS = 40_000_000
ASP_SEARCH_RULES = 300_000
ASP_WALK_RULES = 3_000_000
ASP_OUTCOMES = 2**13
TREE_FLIPS = 2_000_000  # all that a binary chain of 2,000 variables can need
COUNTED_VALUES = 32  # of a variable in a proof by counts; checking takes the cube of that
COUNTED_CHANGES = 1_000_000
AUTOMATON_LETTERS = 256  # joint values of the parents that link two halves of a thin net
AUTOMATON_STATES = 2_000  # to minimise one takes a byte for each pair of its states
WALKED_OUTCOMES = 2**24  # for one query
WALKED_STATES = 2**21
WALKED_BATCH = 2**21
WALKED_CELLS = 40_000_000
AGREEMENT_CELLS = 2**26
