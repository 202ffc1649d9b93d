"""Language models, reached through litellm."""
