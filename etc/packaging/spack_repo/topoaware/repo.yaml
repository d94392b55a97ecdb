repo:
  namespace: topoaware
  api: v2.0
