import random


def play(params, seed):
    rng = random.Random(seed)
    if seed % 50 == 0:
        raise ValueError("the sword broke")
    score = rng.gauss(params["reach"] * params.get("depth", 1), 1)
    return {"score": score, "won": score > 1}
