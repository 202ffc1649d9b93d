"""The five stages. `loop` runs them, and each leaves through the gate in `gate`."""
