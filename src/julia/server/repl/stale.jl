# Finds edits to the user's files that Julia has not loaded. Revise ignores some edits without a
# warning, and the user must be told that an answer is then about the old code.

"What has been found, and what has been looked at, since the latest reload."
const NOTES = Any[]
const CHECKED = IdDict()
const CHECKED_NUMBERS = Any[0]

is_unchecked!(x::Any)::Bool = !haskey(CHECKED, x) && store!(CHECKED, x, true)

note!(text::String)::Nothing = (position_in(NOTES, text) > 0 || add!(NOTES, text); nothing)

"A sentence for each thing that is out of date, in a call and in the files that were reached."
function answer_stale(request::Vector{Any})::Nothing
    while CHECKED_NUMBERS[1] < length(NUMBERED)
        method = NUMBERED[CHECKED_NUMBERS[1] += 1]
        method isa Method && is_users(method.module) && check_signature!(method)
    end
    for method in keys(REACHED)
        is_unchecked!(method) && line_map(method) !== nothing && check_method!(method)
    end
    for name in keys(ATOMS)
        name isa Core.TypeName && is_users(name.module) && is_unchecked!(name) || continue
        file = is_superseded(name) ? "" : defining_file(name)
        is_editable(file) && check_file!(file, name.module)
    end
    for text in sort!(String[NOTES...])
        put_string(text)
    end
    return put_call_notes(read_term(request[2]))
end

function put_call_notes(signature::Any)::Nothing
    remedy = "Make its arguments anew, and open it again."
    for name in users_names!(Any[], signature)
        is_superseded(name) && return put_string("The call is on an earlier $(name.name). $remedy")
    end
    for widened in WIDENED
        widened == signature && return put_string("A type in the call has parameters now. $remedy")
    end
    return nothing
end

"Revise defines a struct again, but not the methods that name it."
function check_signature!(method::Method)::Nothing
    file, called = String(method.file), argument_types(method.sig)[1]
    is_written = !startswith(String(method.name), "#") && called !== typeof(Core.kwcall)
    is_written && is_editable(file) || return nothing
    for name in users_names!(Any[], method.sig)
        is_superseded(name) && !is_superseded(name.module) || continue
        is_constructor = position_in(users_names!(Any[], called), name) > 0
        is_constructor || kept_lines(method) !== nothing || has_successor(method, called, name) ||
            note!(string("A method of ", method.name, " in ", basename(file), " still takes the ",
                         "earlier ", name.name, ". ", evaluation_advice(method.module)))
    end
    return nothing
end

"Whether the method is gone, or its function has one for the type that holds the name now."
function has_successor(method::Method, called::Any, old::Core.TypeName)::Bool
    new, is_listed = Base.unwrap_unionall(bound(old.module, old.name)).name, false
    for match in Rlyeh.overlapping(Tuple{called,Vararg{Any}})
        is_listed |= match.method === method
        position_in(users_names!(Any[], match.method.sig), new) > 0 && return true
    end
    return !is_listed
end

function check_method!(method::Method)::Nothing
    file, seen = String(method.file), FIRST_SEEN[method]
    name, lines = basename(file), lines_on_disk(file)
    if seen.lines != lines && !is_tracked(file) && is_unchecked!(seen.lines) &&
       !is_same_code(parse_all(seen.lines), parse_all(lines))
        reason = find_revise() === nothing ? "is not loaded" : "does not track it"
        note!("$name has been edited, and Revise $reason. Include the file again.")
    end
    1 <= seen.start <= length(seen.lines) &&
        check_macros!(expression_at(seen.lines, seen.start), method)
    return check_file!(file, method.module)
end

parse_all(lines::Vector{String})::Expr = Meta.parseall(join(lines, "\n"))

"If Revise has no list of the files that it watches, we assume that it tracks them all."
function is_tracked(file::String)::Bool
    revise = find_revise()
    (revise === nothing || !isdefined(revise, :watched_files)) && return revise !== nothing
    folder = get(revise.watched_files, dirname(file), nothing)
    return folder !== nothing && haskey(folder.trackedfiles, basename(file))
end

"Revise does not expand a macro again where it was used."
function check_macros!(x::Any, user::Method)::Nothing
    x isa Expr || return nothing
    expander = x.head === :macrocall && x.args[1] isa Symbol ? bound(user.module, x.args[1]) : nothing
    if expander isa Function && is_users(parentmodule(expander))
        for definition in methods(expander)
            definition.primary_world > user.primary_world &&
                note!("$(x.args[1]) was redefined after $(basename(String(user.file))) used it. " *
                      evaluation_advice(user.module))
        end
    end
    for arg in x.args
        check_macros!(arg, user)
    end
    return nothing
end

evaluation_advice(mod::Module)::String =
    Base.moduleroot(mod) === Main ? "Include the file again." : "Run `Revise.revise($mod)`."

"Before 1.12, a struct or a constant cannot be given another type."
redefinition_advice(mod::Module)::String =
    VERSION < v"1.12-" ? "Restart Julia." : evaluation_advice(mod)

"Compares the structs and the globals that a file declares in a module with those that Julia has."
function check_file!(file::String, mod::Module)::Nothing
    is_unchecked!(Core.svec(file, mod)) || return nothing
    declared = top_declarations(parse_all(lines_on_disk(file)), nameof(mod))
    for name in keys(declared)
        x = declared[name]
        isdefined(mod, name) || continue
        kind, is_current = x.head === :struct ? ("struct", is_struct_current(x, mod, name)) :
                                                ("global", is_global_current(x, mod, name))
        is_current || note!("Julia does not have the $kind $name that $(basename(file)) declares. " *
                            redefinition_advice(mod))
    end
    return nothing
end
