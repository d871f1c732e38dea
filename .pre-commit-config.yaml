# Through make, so that the checks and their versions are those of `make test`.
repos:
  - repo: local
    hooks:
      - id: lint
        name: ruff, mypy and the import contracts
        entry: make lint
        language: system
        files: \.py$|^pyproject\.toml$
        pass_filenames: false
      - id: test
        name: make test
        entry: make test
        language: system
        stages: [pre-push]
        always_run: true
        pass_filenames: false
