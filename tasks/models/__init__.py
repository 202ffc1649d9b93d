"""Language models, reached through litellm. Only this package knows what kind of model it has."""
