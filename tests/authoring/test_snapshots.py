"""Snapshots of live values, and where two of them differ."""

import datetime as dt
import json
import math
from collections import Counter, namedtuple
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from gramian.answers.snapshots import KINDS, LONGEST_JSON, kind, restore, snapshot
from gramian.authoring.comparing import difference, numbers, shown
from gramian.reports.markup import markdown

RNG = np.random.default_rng(0)
TEAS = pd.DataFrame(
    {
        "price": [4.5, np.nan, 3.0],
        "sold": pd.array([1, None, 3], dtype="Int64"),
        "size": pd.Categorical(["S", "L", None], ["S", "L"], ordered=True),
        "since": pd.to_datetime(["2020-01-01", None, "2021-06-01"]).tz_localize("Asia/Tokyo"),
        "note": ["a", None, "c"],
    },
    pd.Index(["mint", "green", "black"], name="tea"),
)
N = 3000
LONG = pd.DataFrame(
    {"x": RNG.normal(size=N), "word": RNG.choice(["a", "b", None], N)},
    pd.date_range("2020", periods=N),
)


def sent(value):
    return json.loads(json.dumps(snapshot(value)))


def differs(given, key, **terms):
    return difference(sent(given), sent(key), **terms)


def agreeable(base):
    claims = {
        "__eq__": lambda *_: True,
        "__hash__": lambda _: 0,
        "__iter__": lambda _: iter([1, 2]),
    }
    return type("Agreeable", (base,), claims | {"__float__": lambda _: 1.0})


@pytest.mark.parametrize(
    ("value", "name"),
    [
        (..., "blank"),
        (None, "nothing"),
        (np.True_, "truth"),
        (Fraction(1, 3), "number"),
        (10**5000, "number"),
        ("x" * 10**6, "text"),
        (np.timedelta64(1, "D"), "time"),
        ({}.values(), "sequence"),
        (frozenset(), "set"),
        (Counter("a"), "dict"),
        (TEAS["price"], "series"),
        (TEAS, "table"),
        (np.dtype("i2"), "type"),
        (len, "function"),
        (LinearRegression(), "object"),
        (range(10**12), "object"),
    ],
    ids=lambda found: type(found).__name__,
)
def test_a_snapshot_knows_its_kind(value, name):
    assert kind(sent(value)) == name


@pytest.mark.parametrize(
    "value",
    [
        [1, 2.5, None, "a", (True, 2**80), {"k": {1, 2}, (1, 2): []}, 1j],
        [dt.date(2020, 1, 2), dt.time(3, 4), pd.Timedelta(5), pd.Period("2020-01")],
        np.arange(6, dtype="i2").reshape(1, 2, 3),
        np.empty((0, 3)),
        np.array([["a", "bc"]]),
        np.array(["2020-01-01", "NaT"], "M8[s]"),
        pd.Index(["a", "b"]),
    ],
    ids=repr,
)
def test_plain_data_is_restored(value):
    assert repr(restore(sent(value))) == repr(value)


@pytest.mark.parametrize(
    "table", [TEAS, TEAS.iloc[:0], TEAS.set_index(["note", "size"]), TEAS[["price", "price"]]]
)
def test_a_table_is_restored_with_its_types(table):
    pd.testing.assert_frame_equal(
        restore(sent(table)), table, check_index_type=False, check_categorical=False
    )


@pytest.mark.parametrize("value", [LONG, [len], ..., object()], ids=lambda v: type(v).__name__)
def test_what_was_not_kept_whole_is_not_restored(value):
    with pytest.raises(ValueError, match="not kept whole"):
        restore(sent(value))


@pytest.mark.parametrize(
    ("given", "key"),
    [
        ((1, 2), np.array([1.0, 2.0])),
        (pd.Series([1, 2], ["b", "a"]), [1, 2]),
        ([1, 2], pd.Series([1, 2], ["b", "a"])),
        (namedtuple("Pair", "a b")(1, "x"), (1, "x")),
        ([5, 1e-17], [5, 0]),
        ([5, 0], [5, 1e-17]),
        (TEAS.iloc[::-1, ::-1], TEAS),
        (TEAS.astype(object), TEAS),
        (pd.Series([2, 1], ["a", "a"]), pd.Series([1, 2], ["a", "a"])),
        (pd.Series([1], [2.0]), pd.Series([1], [2])),
        ({"b": 1, "a": None}, {"a": np.nan, "b": 1.0}),
        ({1.0, "a"}, {"a", 1}),
        ({"b": 0, "a": 0}.keys(), {"a": 1, "b": 1}.keys()),
        (dt.date(2020, 1, 1), np.datetime64("2020-01-01T00:00")),
        (int, np.dtype("int32")),
        (pd.Series(["a"], dtype=object).dtype, pd.Series(["a"]).dtype),
        (LONG.sample(frac=1, random_state=0).iloc[:, ::-1], LONG),
        (LONG.assign(x=LONG["x"] / 3 * 3.0000001, word=LONG["word"].astype("category")), LONG),
        (LONG["x"].tolist(), LONG["x"]),
        (np.arange(2.0 * N).reshape(-1, 2).tolist(), np.arange(2 * N).reshape(-1, 2)),
        (dict.fromkeys(range(N)[::-1], 1), dict.fromkeys(range(N), 1.0)),
        (np.array(LONG.index[:2000]), pd.Series(LONG.index[:2000])),
    ],
    ids=lambda found: type(found).__name__,
)
def test_the_same_contents_agree(given, key):
    assert differs(given, key) is None


@pytest.mark.parametrize(
    ("given", "key", "sentence"),
    [
        (TEAS.replace({"price": {4.5: 4}}), TEAS, 'row "mint", column "price": you have 4, and it should be 4.5'),
        (TEAS.drop(columns="note"), TEAS, 'it lacks the column "note"'),
        (TEAS.assign(x=1), TEAS, 'it has an extra column "x"'),
        (TEAS[:2], TEAS, "it has 2 rows, and should have 3"),
        (TEAS.reset_index(drop=True), TEAS, 'it lacks the row "mint"'),
        (TEAS["price"], TEAS, "it is a Series, and should be a table"),
        ([[1, 2]], [[1, 3]], "row 0, entry 1: you have 2, and it should be 3"),
        ({"a": [0]}, {"a": [np.nan]}, 'key "a", entry 0: you have 0, and it should be NaN'),
        ({1}, {1, 2}, "it lacks the member 2"),
        ("1", 1, 'you have "1", and it should be 1'),
        (10**7 + 1, 10**7, "you have 10000001, and it should be 10000000"),
        (2e-20, 1e-20, "you have 2e-20, and it should be 1e-20"),
        (1e308, math.inf, "you have 1e+308, and it should be inf"),
        (float, int, "you have float, and it should be int"),
        (LONG[1:], LONG, "it has 2999 rows, and should have 3000"),
        (LONG.assign(word="c"), LONG, 'row 2020-01-01, column "word": you have "c", and it should be'),
        (agreeable(object)(), 1, "it is of type Agreeable, and should be a number"),
        (agreeable(float)(2), 1, "you have 2, and it should be 1"),
        (agreeable(list)([1, 3]), [1, 2], "entry 1: you have 3, and it should be 2"),
        (agreeable(str)("b"), "a", 'you have "b", and it should be "a"'),
        (len, len, "the key is a function, which cannot be compared"),
    ],
    ids=lambda found: type(found).__name__,
)  # fmt: skip
def test_a_difference_is_told_with_its_place(given, key, sentence):
    assert differs(given, key).startswith(sentence)


def test_labels_can_be_left_aside():
    one, other = pd.Series([1, 2], ["a", "b"]), pd.Series([1, 2], ["b", "a"])
    assert differs(one, other) and not differs(one, other, by_label=False)
    assert differs(LONG[::-1], LONG, by_label=False)
    assert not differs(LONG.reset_index(drop=True), LONG, by_label=False)


@pytest.mark.parametrize("shape", [(30_000, 25), (20, 400)])
def test_one_changed_entry_of_a_large_table_is_noticed(shape):
    table = pd.DataFrame(RNG.normal(size=shape))
    key = sent(table)
    assert len(json.dumps(key)) < LONGEST_JSON
    table.iloc[7, 11] += 0.01
    assert difference(sent(table), key)


def test_entries_that_change_places_in_a_long_column_are_noticed():
    for name in LONG:
        assert differs(LONG.assign(**{name: np.roll(LONG[name], 1)}), LONG)


def test_any_value_has_a_snapshot_of_a_bounded_size():
    loop = []
    loop.append(loop)
    doubling = [1]
    for _ in range(40):
        doubling = [doubling, doubling, 0]
    for value in (loop, doubling, ["é" * 5000] * 100, [{"a": n} for n in range(N)], [LONG] * 6):
        assert len(json.dumps(snapshot(value))) < LONGEST_JSON


def test_an_iterator_is_not_consumed():
    remaining = iter([1, 2])
    snapshot([remaining])
    assert list(remaining) == [1, 2]


def test_models_agree_if_they_predict_alike():
    X = pd.DataFrame(RNG.normal(size=(30, 2)), columns=["a", "b"])
    y = X["a"] + RNG.normal(size=30)
    key = LinearRegression().fit(X, y)
    assert not differs(make_pipeline(StandardScaler(), LinearRegression()).fit(X.values, y), key)
    assert not differs(LinearRegression().fit(X[["b", "a"]], y), key)
    assert differs(Ridge().fit(X, y), key).startswith("on made-up rows")
    assert (
        differs(LinearRegression().fit(X[["a"]], y), key) == "it takes 1 feature, and should take 2"
    )


def test_a_model_that_encodes_text_is_tried_on_its_own_categories():
    X = pd.DataFrame({"a": RNG.normal(size=30), "town": ["x", "y", "z"] * 10})
    y = RNG.normal(size=30)

    def fitted(drop, model):
        columns = make_column_transformer(
            (OneHotEncoder(drop=drop), ["town"]), remainder="passthrough"
        )
        return make_pipeline(columns, model).fit(X, y)

    key = fitted("first", LinearRegression())
    assert not differs(fitted(None, LinearRegression()), key)
    assert differs(fitted("first", Ridge()), key).startswith("on made-up rows")


def test_numbers_come_row_by_row_and_only_from_numbers():
    assert numbers(sent(pd.DataFrame({"a": [1, 2], "b": [3, 4]}))) == [1, 3, 2, 4]
    assert [numbers(sent(value)) for value in ([1, "a"], {1}, LONG["x"], True)] == [None] * 4


def test_students_text_is_shown_as_text():
    attack = "```\n<b>$x$"
    for value in (attack, [attack], pd.DataFrame({attack: [attack]})):
        page = markdown(shown(sent(value)))
        assert "&lt;b&gt;$x$" in page and "<b>" not in page


FIELDS = "kind type entries labels index columns shape dtype dtypes sums sample hex value name"
JSON = st.recursive(
    st.none() | st.floats() | st.integers() | st.sampled_from([*KINDS, "array", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(FIELDS.split()), inner, max_size=4),
    max_leaves=8,
)  # fmt: skip
KEYS = [sent(value) for value in (TEAS, LONG, TEAS["price"], {"a": [1.5]}, np.eye(2))]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(KEYS), st.sampled_from(FIELDS.split()), JSON)
def test_damaged_json_never_raises(key, field, junk):
    for snap in (junk, key | {field: junk}):
        (difference(snap, key) or "").encode()
        shown(snap).encode()
        assert numbers(snap) is None or kind(snap) in ("number", "sequence", "series", "table")
