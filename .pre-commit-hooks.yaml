- id: willitfit
  name: willitfit
  description: Check Ray and YARN jobs, requests and queue layouts
  entry: willitfit --allow-empty
  language: python
  files: \.(py|ipynb|sh|bash|ya?ml|json|xml|properties|conf)$
  # The command uses every core by itself.
  require_serial: true
