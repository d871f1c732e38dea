"""The offline commands, which `gazekey` finds by their entry points."""
