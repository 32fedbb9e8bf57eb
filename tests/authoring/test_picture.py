import string

from gramian import Picture
from gramian.cores import on_every_core


def drawn(letter):
    def draw(figure):
        figure.text(0.1, 0.5, rf"$\vec{{{letter}}} + \hat y_{letter} \cdot X^T$")

    return letter, Picture("A formula", draw, (2, 1), (0, 0, 0, 0)).address


def test_forks_draw_what_their_parent_does_though_it_has_fonts_open():
    expected = dict(map(drawn, string.ascii_letters[:40]))
    assert set(on_every_core(drawn, [*expected] * 10, 4)) == set(expected.items())
