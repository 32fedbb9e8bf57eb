"""The dimensions of a product of matrices and vectors."""

from gramian import Choice, Mistake, Problem, exercise, fill
from gramian_exercises.products import FACTORS, as_option, draw_product, shape_of, worked_out
from gramian_reference import Shape, product_shape

CALLED_UNDEFINED = Mistake(
    "called undefined",
    "Every pair of neighbours fits. A transpose swaps rows and columns, so write down each "
    "factor's dimensions *after* transposing.",
)
INNER_UNCHECKED = Mistake(
    "inner dimensions unchecked",
    "These are the outer dimensions, but they count only if every inner pair agrees.",
)
TRANSPOSED = Mistake(
    "rows and columns swapped",
    "Rows come first: a product has the rows of its first factor and the columns of its last.",
)
SHAPE_OF_A = Mistake(
    "shape of the matrix",
    "This is the shape of $A$ alone. Multiplying by the other factors changes it.",
)
SHAPE_OF_LAST = Mistake(
    "shape of the last factor",
    "The last factor gives only the number of columns. The rows come from the first factor.",
)


@exercise(draw=draw_product, topic="vectors and matrices")
def product_dimensions(m: int, n: int, factors: list[str], sizes: list[list[int]]) -> Problem:
    """Dimensions of a product"""
    story = (
        r"Let $A$ be a matrix with <m> rows and <n> columns, and let $\vec{u} \in \mathbb{R}^<m>$ "
        r"and $\vec{v} \in \mathbb{R}^<n>$ be column vectors."
    )
    product = " ".join(FACTORS[factor] for factor in factors)
    shapes = [shape_of(factor, m, n) for factor in factors]
    key = product_shape(*shapes)
    # The mistake behind each wrong shape. Where two give the same shape, the later one counts.
    behind: dict[Shape | None, Mistake]
    if key:
        behind = {Shape(m, n): SHAPE_OF_A, shapes[-1]: SHAPE_OF_LAST, key.T: TRANSPOSED}
        behind[None] = CALLED_UNDEFINED
    else:
        behind = {Shape(shapes[0].rows, shapes[-1].columns): INNER_UNCHECKED}
    wrong = [shape for shape in (*map(Shape._make, sizes), None) if shape != key]
    choice = Choice(
        "product_shape",
        fill("What are the dimensions of the product $<product>$?", product=product),
        as_option(key),
        mistakes={mistake: as_option(shape) for shape, mistake in behind.items() if shape in wrong},
        others=[as_option(shape) for shape in wrong if shape not in behind],
        why=worked_out(factors, shapes),
    )
    return Problem(fill(story, m=m, n=n), [choice], family=key.kind if key else "undefined")
