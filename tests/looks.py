"""The screens that tests look at, and WCAG's measure of contrast."""

from game.activities.tour import STEPS

PAPER = "moves=a1b2c1"
WORDY = "moves=a3b3c2_policy=q-learner-10000_opponent=q-learner-1000_hidden=uniform_gamma=0p9"
CHALLENGE = [("", ""), ("", "1"), ("_hint=on", ""), ("_hint=on", "3 5"), ("_view=naming", "1")]
CHALLENGE += [("_view=agent", ""), ("_hint=example", "9"), ("", "1 2 4 6 8")]
SCREENS = [
    ("", ""),
    ("", "7 9 2 r 1"),
    ("v=2_guess=on", ""),
    ("v=2_policy=q-learner-10000_method=belief", "1 9 r 2"),
    *[(PAPER, keys) for keys in ("tab", "e", "h", "c", "b", "b 7 9", "x", "i", "i tab tab")],
    *[(PAPER, keys) for keys in ("d", "v", "m", "m m", "p p w", "p p m m w")],
    *[(WORDY, keys) for keys in ("", "e", "m", "m m", "g b 1 2", "i", "d", "v", "w")],
    *[(f"v=2_{WORDY}_view={view}", "") for view in ("agent", "compare")],
    ("v=2_policy=random_view=compare_method=shapley_moves=a1b2", ""),
    ("moves=a3a2b3b2c3", ""),
    ("moves=a3b3c3b2a2c2b1a1c1", "m m"),
    (PAPER + "_loss=-1000", "b 7"),
    (PAPER + "_loss=-1000_hidden=uniform", ""),
    ("seat=o", "e"),
    *[(f"v=2_challenge=17{more}", keys) for more, keys in CHALLENGE],
    *[(f"v=2_{WORDY}_view={view}", "") for view in ("difference", "overall-difference")],
    ("v=2_moves=a3b3c3a2b2c2b1a1c1_mode=analyse", ""),
    ("v=2_moves=a3b2b3c3a2a1", ""),
    ("v=2_policy=own", ""),
    ("v=2_guess=on_view=overall", "5"),
    ("v=2_view=pairs", ""),
    *[(f"v=2_puzzle={number}", "") for number in (1, 5, 8)],
    ("v=2_puzzle=1", "7 return"),
    ("v=2_puzzle=5", "1 2"),
    ("v=2_puzzle=5", "5 7 return"),
    ("v=2_puzzle=10", "3 9 return"),
    ("v=2_puzzle=10", "3 9 return i"),
    (f"v=2_{WORDY}_budget=2", "1 2 return"),
    ("v=2_moves=a1b2c1b1_method=shapley_hide=a3b3c3a2", ""),
    ("moves=" + "z" * 300, ""),
    *[(f"tour={step + 1}", key) for step in range(len(STEPS)) for key in ("", "7x79mgui"[step])],
]


def luminance(colour):
    parts = [
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4
        for c in [v / 255 for v in colour]
    ]
    return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2]


def contrast(first, second):
    darker, lighter = sorted(map(luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)
