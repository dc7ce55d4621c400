# `rlyeh setup` writes its own path here.
const PROGRAM = ""
