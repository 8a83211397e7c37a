"""An OpenAI-compatible server in which every style is a model, and the playground that uses it."""
