# A struct that is defined again is a new type. After a reload, names and the open call follow it.

"For each held call, the text of its signature from before any reload."
const SPELLED = IdDict()
"The signatures that were concrete until one of their types gained parameters."
const WIDENED = Any[]

"Skips a signature that already names a replaced type, since the user chose that one."
function spell_held_calls!()::Nothing
    for text in keys(HELD)
        haskey(SPELLED, text) && continue
        put_term(HELD[text])
        spelling = String(take!(OUT))
        store!(SPELLED, text, occursin("~", spelling) ? nothing : spelling)
    end
    return nothing
end

"Whether an atom that we gave out names a type or a module that has since been replaced."
function has_replaced_names()::Bool
    for atom in keys(TYPE_NAMES)
        holder = Base.unwrap_unionall(Rlyeh.resolve(atom))
        holder isa DataType && holder.name !== TYPE_NAMES[atom] && return true
    end
    for atom in keys(MODULES)
        holder = Rlyeh.resolve(atom)
        holder isa Module && holder !== MODULES[atom] && return true
    end
    return false
end

function forget_names()::Nothing
    foreach(empty!, Any[ATOMS, TYPE_NAMES, MODULES])
    return name_root_modules()
end

"Moves each held call on to the redefined types, if a method takes them."
function renew_held_calls!()::Nothing
    for text in keys(SPELLED)
        signature = try
            read_term(Rlyeh.parse_request(SPELLED[text]::String)[1])
        catch
            continue
        end
        (signature == HELD[text] || isempty(Rlyeh.overlapping(signature))) && continue
        Base.isdispatchtuple(HELD[text]) && !Base.isdispatchtuple(signature) && add!(WIDENED, signature)
        store!(HELD, text, signature)
    end
    return nothing
end

"The names of the user's types that a type mentions."
function users_names!(found::Vector{Any}, x::Any)::Vector{Any}
    x isa DataType && is_users(x.name.module) && add!(found, x.name)
    parts = x isa DataType ? x.parameters : x isa Union ? Any[x.a, x.b] :
            x isa UnionAll ? Any[x.var.ub, x.body] :
            Base.isvarargtype(x) ? Any[Base.unwrapva(x)] : Any[]
    for i in 1:length(parts)
        users_names!(found, parts[i])
    end
    return found
end

function is_superseded(name::Core.TypeName)::Bool
    holder = Base.unwrap_unionall(bound(name.module, name.name))
    return holder isa DataType && holder.name !== name || is_superseded(name.module)
end

function is_superseded(mod::Module)::Bool
    parent = parentmodule(mod)
    parent === mod && return false
    holder = bound(parent, nameof(mod))
    return holder isa Module && holder !== mod || is_superseded(parent)
end
