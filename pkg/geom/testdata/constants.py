"""Derives the constants of package geom. Needs mpmath.

Each polynomial interpolates its function at Chebyshev nodes, which is within a
small factor of the best fit. Coefficients are printed lowest power first.
"""

from mpmath import atan, chebyfit, factorial, floor, frexp, ldexp, ln2, mp, mpf, pi

mp.prec = 1400
print("2/pi", "%0304x" % int(floor(ldexp(2 / pi, 1216))))
mp.prec = 300


def literal(x):
    mantissa, exponent = float(x).hex().split("p")
    return mantissa.rstrip("0").rstrip(".") + "p" + exponent


def parts(name, x, *widths):
    """Prints x as a sum of floats with the given numbers of leading bits."""
    out = []
    for width in widths:
        m, e = frexp(x)
        part = ldexp(floor(ldexp(m, width) + 0.5), e - width)
        out.append(literal(part))
        x -= part
    print(name, ", ".join(out))


def fit(name, term, low, high, count):
    """Fits the power series whose nth coefficient is term(n)."""
    series = [term(n) for n in range(60)]
    poly, error = chebyfit(lambda z: sum(c * z**n for n, c in enumerate(series)), [low, high], count, error=True)
    print(name, "error %.1e" % error, *map(literal, reversed(poly)), sep="\n  ")


parts("pi/2", pi / 2, 53, 53)
parts("pi/2", pi / 2, 33, 33, 53)
parts("pi/180", pi / 180, 53, 53)
parts("ln 2", +ln2, 42, 53)
parts("2/3", mpf(2) / 3, 53, 53)
parts("2/5", mpf(2) / 5, 53, 53)
for i in range(1, 9):
    parts("atan(%d/8)" % i, atan(mpf(i) / 8), 53, 53)

fit("sin", lambda n: (-1) ** n / factorial(2 * n + 5), 0, 0.617, 6)
fit("cos", lambda n: (-1) ** n / factorial(2 * n + 4), 0, 0.617, 6)
fit("atan", lambda n: -((-1) ** n) / mpf(2 * n + 3), 0, 0.003907, 5)
fit("exp", lambda n: 1 / factorial(n + 2), -0.3466, 0.3466, 11)
fit("log", lambda n: 2 / mpf(2 * n + 7), 0, 0.02944, 8)
fit("step sinc", lambda n: -((-1) ** n) / factorial(2 * n + 3), 0, 0.0625, 5)
fit("step cos", lambda n: -((-1) ** n) / factorial(2 * n + 2), 0, 0.0625, 5)
