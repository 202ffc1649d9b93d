"""The five stages. Each does its work on the bench and leaves through the gate in `exit`."""
