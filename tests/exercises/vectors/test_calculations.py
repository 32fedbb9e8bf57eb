"""Keys about vectors and matrices, recomputed by sympy from what the student is shown."""

import re

import numpy as np
import pytest
import sympy

from gramian_exercises.vectors import arithmetic, dot_products, maps, rank, shapes, span
from posing import variants

k, t = sympy.symbols("k t")


def shown(text):
    """The matrices in a piece of LaTeX."""
    return [
        sympy.Matrix([[sympy.sympify(e) for e in row.split("&")] for row in body.split(r"\\")])
        for body in re.findall(r"\\begin{bmatrix}(.*?)\\end{bmatrix}", text)
    ]


def numbers(text):
    return [int(n) for n in re.findall(r"= (-?\d+)\$", text)]


def right(variant, **answers):
    return {mark.outcome.value for mark in variant.marks(**answers).values()} == {"correct"}


def test_sums_and_products():
    for v in variants(arithmetic.matrix_sum, 10):
        A, B = shown(v.section.story)
        a, b = re.search(r"(\d) A (. \d) B", v["scaled_sum"].prompt).groups()
        assert right(v, b_transposed=B.T, scaled_sum=int(a) * A + int(b.replace(" ", "")) * B.T)
    for v in variants(arithmetic.matrix_product, 10):
        A, B, C, D = shown(v.section.story)
        assert right(v, product_ab=A * B, product_dc=D * C)


def test_both_views_of_a_matrix_times_a_vector():
    for v in variants(maps.matrix_times_vector, 10):
        A, x = shown(v["a_times_v"].prompt)
        terms = re.findall(r"(-? ?\d) \\vec{m}_(\d)", v["column_weights"].prompt)
        weights = {int(j): int(w.replace(" ", "")) for w, j in terms}
        dots = sorted(re.findall(r"_(\d) \\cdot \S+ = (-?\d)", v["row_dot_products"].prompt))
        c = [weights.get(j, 0) for j in range(1, 5)]
        assert right(
            v, a_times_v=A * x, column_weights=c, row_dot_products=[int(d) for _, d in dots]
        )


def test_a_map_takes_its_inputs_to_its_outputs():
    for v in variants(maps.matrix_as_function, 10):
        a, image_a, b, image_b = shown(v["map_matrix"].prompt)
        assert right(v, map_matrix=image_a.row_join(image_b) * a.row_join(b).inv())
        part = v["map_spaces"]
        size = tuple(map(int, re.findall(r"\d", part.prompt)))
        source, target = map(int, re.findall(r"\d", part.options[part.key].text))
        assert (np.ones(size) @ np.ones(source)).shape == (target,)


def test_dot_products_lengths_and_missing_entries():
    for v in variants(dot_products.dot_and_length, 10):
        u, w = shown(v.section.story)
        (p, q), (ab, ac) = v.givens["scalars"], numbers(v["dot_by_rules"].prompt)
        by_example = (p * np.array([ab, 7]) + q * np.array([ac, -2])) @ [1, 0]
        assert right(v, u_dot_v=u.dot(w), u_length=u.norm(), dot_by_rules=by_example)
    for v in variants(dot_products.missing_entry, 10):
        (u, w), [z] = shown(v["orthogonal_entry"].prompt), shown(v["length_entry"].prompt)
        length = int(re.search(r"length (\d+)", v["length_entry"].prompt)[1])
        [orthogonal], roots = sympy.solve(u.dot(w), k), sympy.solve(z.dot(z) - length**2, t)
        assert right(v, orthogonal_entry=orthogonal, length_entry=max(roots))


def test_norms_are_those_of_a_triangle_that_exists():
    for v in variants(dot_products.norms_from_norms, 20):
        a, b, c = numbers(v.section.story)
        along = (a * a + c * c - b * b) / (2 * a)
        u, corner = np.array([a, 0]), np.array([along, np.sqrt(c * c - along**2)])
        w = (corner - u) * v.givens["sign"]
        assert np.linalg.norm(w) == pytest.approx(b)
        assert right(v, dot_from_norms=u @ w, norm_from_norms=sum((u + v.givens["k"] * w) ** 2))


def test_span_and_independence():
    for v in variants(span.span_membership, 10):
        u, w, b = shown(v.section.story)
        [entry] = sympy.solve(sympy.Matrix.hstack(u, w, b).det(), k)
        assert right(v, span_weights=u.row_join(w).solve(b.subs(k, entry)), span_entry=entry)
    for v in variants(span.linear_independence, 30):
        M, part = sympy.Matrix.hstack(*shown(v.section.story)), v["independence_verdict"]
        assert ("independent" in part.options[part.key].text) == (M.det() != 0)
        assert ("every two" in part.options[part.key].text) == (M.T * M).is_diagonal()


def test_subspaces_have_the_dimensions_of_their_bases():
    def dimensions(A):
        return [len(b) for b in (A.columnspace(), A.rowspace(), A.nullspace(), A.T.nullspace())]

    for v in variants(rank.four_subspaces, 15):
        [A] = shown(v["subspace_dimensions"].prompt)
        n, d, nullity = (v.givens[name] for name in ("rows", "columns", "nullity"))
        B = sympy.Matrix(np.eye(n, d, dtype=int) * (np.arange(d) < d - nullity))
        assert right(v, subspace_dimensions=dimensions(A), dimensions_from_nullity=dimensions(B))


def test_claims_about_gram_matrices_hold_of_the_hidden_matrix():
    def holds(text, X):
        n = [int(digits) for digits in re.findall(r"\d+", text)]
        if "rank" in text:
            return X.rank() == n[0]
        if "length" in text:
            return X.col(n[0] - 1).norm() == (sympy.sqrt(n[1]) if "sqrt" in text else n[1])
        if "Rows" in text:
            return X.row(n[0] - 1).dot(X.row(n[1] - 1)) == 0
        return sympy.eye(X.cols) == X.T * X if "normal" in text else (X.T * X).is_diagonal()

    for v in variants(rank.gram_matrices, 30):
        X = sympy.Matrix(v.givens["X"])
        assert shown(v.section.story) == [X.T * X, X * X.T]
        verdicts = [bool(holds(claim.text, X)) for claim in v["facts_from_grams"].claims.values()]
        assert right(v, shape_from_grams=X.shape, facts_from_grams=verdicts)


def test_typed_dimensions_are_those_that_sympy_gives():
    for v in variants(shapes.expression_dimensions, 80):
        m, n, p = v.givens["sizes"].values()
        sizes = {"Q": (m, n), "R": (n, p), "s": (m, 1), "f": (n, 1)}
        matrices = {name: sympy.ones(*size) for name, size in sizes.items()}
        for part in v.section.parts:
            code = re.sub(r"\\vec{(.)}", r"\1", part.prompt.split("$")[1]).replace("^T", ".T")
            try:
                expected = eval(code.replace(" + ", "+").replace(" ", "*"), matrices).shape
            except sympy.ShapeError:
                expected = "undefined"
            assert right(v, **{part.name: expected})
