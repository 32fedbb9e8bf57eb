"""What an error, or the code at fault, says by itself about whose fault it is."""

import ast
import re
import sys
from enum import Enum

from ...answers.calls import Fault
from ...running.libraries import WELL_KNOWN
from ...statements import Statement


class Kind(Enum):
    """What differed. Its value ends a sentence that is shown at once."""

    NETWORK = "it uses the network, which is closed while notebooks are graded"
    MODULE = "it imports a module that the grader lacks"
    FILE = "it uses a file or folder that is not there when it is graded"
    LIMIT = "it passed one of the grader's limits"
    VERSION = "versions of Python or of a library may differ"
    CHAINED = "since pandas 3, a chained assignment leaves the table as it was"
    RESULT = "versions may differ, or it may use random numbers or have been run out of order"


MISSING_MODULE = re.compile(r"(?:No module named|optional dependency) '(?!__)([\w.]+)")
NETWORK = re.compile(
    r"URLError|gaierror|ConnectionError|ConnectError|Max retries exceeded|in name resolution"
    r"|PermissionError: \[Errno 1\] Operation not permitted$",
    re.MULTILINE,
)
FILE = re.compile(r"FileNotFoundError|PermissionError|No such file|File .* not found")
# What a notebook runs to get a file or a module that its computer lacks.
DOWNLOADS = re.compile(r"^[ \t]*! *(wget|curl|gdown|kaggle|git clone)\b", re.MULTILINE)
INSTALLS = re.compile(r"^[ \t]*[!%].{0,80}\b(pip3?|conda|mamba) install\b", re.MULTILINE)
# A name that was never defined, `input()`, and the handout's `...`.
STUDENTS = re.compile(r"\b(NameError|EOFError|NotImplementedError)\b|'ellipsis'|: Ellipsis")
# What worked in releases that students still have.
REMOVED = re.compile(
    r"""was\ removed\ (in|from)|has\ been\ removed|only\ 0-dimensional\ arrays\ can\ be\ converted
    |module\ 'numpy'\ has\ no\ attribute\ '(trapz|in1d|row_stack|product|cumproduct|alltrue|sometrue
        |msort|asscalar|alen|math|float|int|bool8|int0|complex|object|str|chararray)'
    |Calling\ np.sum\(generator\)|3-dimensional\ vectors,\ but\ they\ are\ 2\ and\ 2
    |(quantile|percentile)\(\)\ got\ an\ unexpected\ keyword\ argument\ 'interpolation'
    |'pandas'\ has\ no\ attribute\ 'value_counts'
    |'matplotlib.pyplot'\ has\ no\ attribute\ 'plot_date'
    |boxplot\(\)\ got\ an\ unexpected\ keyword\ argument\ 'labels'
    |LogisticRegression.__init__\(\)\ got\ an\ unexpected\ keyword\ argument\ 'penalty'
    |'(DataFrame|Series)'\ object\ has\ no\ attribute\ '(append|iteritems|applymap|mad|lookup|ix
        |is_monotonic|as_matrix|swapaxes|ravel|view|bool|first|last)'
    |'numpy.ndarray'\ object\ has\ no\ attribute\ '(ptp|itemset|tostring)'
    |(fillna|replace)\(\)\ got\ an\ unexpected\ keyword\ argument\ '(method|downcast|limit)'
    |unexpected\ keyword\ argument\ '(delim_whitespace|error_bad_lines|squeeze|infer_datetime_format
        |squared|sparse|multi_class|newshape)'
    |object\ has\ no\ attribute\ 'get_feature_names'|'matplotlib.cm'\ has\ no\ attribute\ 'get_cmap'
    |'seaborn[\w-]*'\ is\ not\ a\ valid\ package\ style|cannot\ import\ name\ '(simps|trapz)'
    |is\ no\ longer\ supported\ for\ offsets""",
    re.VERBOSE,
)
# By the release of Python 3 that brought it.
NEW_SYNTAX = {
    11: re.compile(r"^\s*except *\*|\w\[\*\w"),
    12: re.compile(
        r"""\b(?i:r?fr?)(["'])(?:(?!\1).){0,200}\{(?:(?!\1)[^}]){0,200}(?:\1.{0,200}\}.{0,200}\1|\\|$)"""
        r"|^\s*type +\w+.*=|^\s*(def|class) +\w+\["
    ),
    14: re.compile(r"""\bt["']|^\s*except +[\w.]+ *,"""),
    15: re.compile(r"^\s*lazy +(import|from)\b|[\[({] *\*\*?\w.* for "),
}
# A chained assignment that starts with a column changed the table before pandas 3. One that starts
# with a choice of rows never did.
ON_A_COLUMN = re.compile(
    r"""^\s*\w+(\[(["'][^\]]*|\w+)\]|\.(?!i?loc\b)\w+)(\.\w+\(|(\.i?loc|\.i?at)?\[)"""
)


def kind_of(fault: Fault) -> Kind:
    if fault.limit:
        return Kind.LIMIT
    signs = {Kind.MODULE: MISSING_MODULE, Kind.NETWORK: NETWORK, Kind.FILE: FILE}
    return next((kind for kind in signs if signs[kind].search(fault.message)), Kind.VERSION)


def is_well_known(module: str) -> bool:
    """A misspelt name is not."""
    top = module.partition(".")[0]
    return module in WELL_KNOWN or (module == top and top in sys.stdlib_module_names)


def is_newer_syntax(line: str, saved_by: str) -> bool:
    """Whether a Python after this one allows the line. `saved_by` is the student's, if known."""
    version = re.match(r"3\.(\d+)", saved_by)
    theirs = int(version[1]) if version else max(NEW_SYNTAX)
    return any(
        sys.version_info.minor < release <= theirs and syntax.search(line[:1000])
        for release, syntax in NEW_SYNTAX.items()
    )


def _is_endless(node: ast.AST) -> bool:
    if not (isinstance(node, ast.While) and isinstance(node.test, ast.Constant)):
        return False
    ways_out = ast.Break, ast.Return, ast.Raise, ast.Yield
    return bool(node.test.value) and not any(isinstance(n, ways_out) for n in ast.walk(node))


def has_endless_loop(statement: Statement) -> bool:
    return bool(statement.node and any(map(_is_endless, ast.walk(statement.node))))


def fails_anywhere(statement: Statement) -> bool:
    """Whether a statement that raised would do so on any computer, as `x = 1 / 0` does."""
    if isinstance(statement.node, ast.Raise):
        return True
    is_plain = isinstance(statement.node, ast.Assign | ast.Expr | ast.Assert)
    return is_plain and not statement.reads
