# Lowers `SOURCE`, the rest of this module, on a second thread while the first loads `Rlyeh`. Julia
# 1.12 has two unless told otherwise. With one, a task runs once it is waited for.

# This is `Threads.@spawn`, without the time that the macro takes to compile.
function in_background(work::Function)::Task
    task = Task(work)
    task.sticky = false
    isdefined(Threads, :_spawn_set_thrpool) && Threads._spawn_set_thrpool(task, :default)
    return schedule(task)
end

function lower_source()::Expr
    code = Meta.parseall(SOURCE; filename = "rlyeh")
    for i in 1:length(code.args)
        code.args[i] = Meta.lower(Session, code.args[i])
    end
    return code
end

const LOWERING = in_background(lower_source)
