# What runs once or seldom, where interpreting is quicker than compiling. The lines below are what
# `@nospecialize` and `@compiler_options optimize=0 compile=min infer=false` expand to.
Core.eval(Session, Expr(:meta, :nospecialize))
Core.eval(Session, Expr(:meta, :optlevel, 0))
Core.eval(Session, Expr(:meta, :compile, 3))
Core.eval(Session, Expr(:meta, :infer, 0))
