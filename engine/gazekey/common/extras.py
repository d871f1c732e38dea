"""What to install when a library is missing."""

# By the name that is imported. What is not here is the extra `sim`'s, or comes with it.
EXTRAS = {"dask": "sim,cluster", "distributed": "sim,cluster", "dlib": "sim,bench", "torch": "sim,train"}
NOT_IN_LOGIN_PACKAGE = ("gazekey_eval", "pyarrow", "scipy", "sklearn")


def what_to_install(module: str | None) -> str:
    name = (module or "").partition(".")[0]
    target = "." if name in NOT_IN_LOGIN_PACKAGE else f"'.[{EXTRAS.get(name, 'sim')}]'"
    return (
        f"This needs {name}, which is not installed here. "
        f"In gazekey's source folder, and in a virtual environment, run: pip install {target}"
    )
