# Compiles `Rlyeh.jl` in a folder into an image in that folder, with a depot of its own.
function answer_image(request::Vector{Any})::Nothing
    folder = read_text(request[2])
    depot, said = joinpath(folder, "depot"), IOBuffer()
    copy!(DEPOT_PATH, [depot])
    empty!(LOAD_PATH)
    try
        cp(joinpath(folder, "trace"), joinpath(folder, "rehearsed"))
        files = Base.compilecache(Base.PkgId("Rlyeh"), joinpath(folder, "Rlyeh.jl"), said, said)
        files[2] === nothing && error("this Julia runs without package images")
        mkdir(joinpath(folder, "image"))
        foreach(file -> mv(file, joinpath(folder, "image", basename(file))), files)
    catch thrown
        give_up(string("Julia could not compile the image: ", describe(thrown), "\n", String(take!(said))))
    end
    return put(" done")
end
