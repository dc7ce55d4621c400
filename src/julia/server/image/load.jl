# Serves from the image in the cache, if there is a sound one for this Julia. Otherwise the source
# of the server follows. `PREFIX` holds the cache's folder and the fingerprint of that source.
#
# Nothing here may need compiling, since that would cost each run some milliseconds.
let options = Base.JLOptions(), name = IOBuffer()
    system = unsafe_string(getfield(options, :image_file))
    # All that Julia asks of an image: the same build, processor and code generation.
    build = Core.svec(VERSION, system, getfield(stat(system), :size), getfield(stat(system), :mtime),
                      Sys.CPU_NAME, unsafe_string(getfield(options, :cpu_target)),
                      getfield(options, :use_pkgimages), getfield(options, :opt_level),
                      getfield(options, :debug_level), getfield(options, :check_bounds),
                      getfield(options, :can_inline))
    print(name, Core.Intrinsics.bitcast(Int, Core.Intrinsics.lshr_int(objectid(build), 1)))
    name = String(take!(name))
    stem = string(PREFIX, name, "/Rlyeh.")
    # Julia checks both files against their checksums before it maps any code.
    image = isfile(stem * "ji") && try
        lock(Base.require_lock)
        Base._tryrequire_from_serialized(Base.PkgId("Rlyeh"), stem * "ji", stem * Base.Libc.Libdl.dlext)
    catch
    finally
        unlock(Base.require_lock)
    end
    write(stdin, string("image ", name, image isa Module ? " true\n" : " false\n"))
    image isa Module && Base.invokelatest(image.serve_from_image)
end
