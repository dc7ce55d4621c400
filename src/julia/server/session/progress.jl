# Tells how loading goes on, so that slow work is not taken for a hang.

# How many locks on package caches this Julia holds or waits for.
const LOCKS = Any[0]

# It may come in the middle of an answer, so it stays clear of `OUT`.
function tell(event::String, name::String)::Nothing
    print(CHANNEL[2], string("progress ", event, " ", escape_string(name), "\n"))
    return flush(CHANNEL[2])
end

# Julia takes a lock through `take` for each package that it precompiles.
function announcing(take::Function)::Function
    # With no name, it would take Julia 1.12 a second to compile its own parser for this line.
    return function announced(work::Function, lock::String; options...)::Any
        # A package with a UUID has a folder of caches, and one without has a single file.
        folder = basename(dirname(lock))
        package = startswith(folder, "v1.") ? String(chopsuffix(basename(lock), ".ji.pidfile")) : folder
        LOCKS[1] += 1
        tell("locking", package)
        try
            return take(() -> (tell("precompiling", package); work()), lock; options...)
        finally
            LOCKS[1] -= 1
            tell("unlocked", package)
        end
    end
end

# Julia leaves this to finalizers, which a signal keeps from running. Before 1.11 a child of ours
# takes the lock of each dependency, so the whole folder is searched.
function remove_locks(folder::String)::Nothing
    for name in readdir(folder)
        path = joinpath(folder, name)
        isdir(path) && remove_locks(path)
        endswith(name, ".pidfile") && is_abandoned(path) && rm(path; force = true)
    end
    return nothing
end

# Whether the holder of a lock is ending with us, or has ended already.
function is_abandoned(lock::String)::Bool
    holder, host, _ = Base.parse_pidfile_hook(lock)
    group = ccall(:getpgid, Cint, (Cint,), holder % Cint)
    return host == gethostname() && (group == -1 || group == ccall(:getpgrp, Cint, ()))
end

tell_included(::Module, path::String)::Nothing = tell("reached", path)
tell_loaded(package::Base.PkgId)::Nothing = tell("reached", package.name)

function tell_progress()::Nothing
    for hook in Any[:trymkpidlock_hook, :mkpidlock_hook]
        isdefined(Base, hook) && setglobal!(Base, hook, announcing(getglobal(Base, hook)))
    end
    # Before 1.11 Pkg precompiles past those hooks. This leaves the work to `using`.
    VERSION < v"1.11-" && (ENV["JULIA_PKG_PRECOMPILE_AUTO"] = "0")
    add!(Base.include_callbacks, tell_included)
    add!(Base.package_callbacks, tell_loaded)
    return nothing
end
