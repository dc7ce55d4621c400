//! BLAS and LAPACK. An argument is `r` where the reference implementation documents it as `[in]`,
//! and otherwise `w`. The lengths that Fortran passes after these are plain numbers. Routines that
//! take a function to call back are left out.

use super::signature::{Runtime, Signature, Yield};

const REAL: &[&str] = &["s", "d"];
const COMPLEX: &[&str] = &["c", "z"];
const ALL: &[&str] = &["s", "d", "c", "z"];

/// The prefixes for the element types, the rest of the names, and a letter for each argument.
type Routines = &'static [(&'static [&'static str], &'static str, &'static str)];

const BLAS: Routines = &[
    (&["is", "id", "ic", "iz"], "amax", "rrr"),
    (&["sc", "dz"], "asum nrm2", "rrr"),
    (REAL, "asum nrm2", "rrr"),
    (ALL, "axpby syr", "rrrrrwr"),
    (ALL, "axpy", "rrrrwr"),
    (ALL, "copy", "rrrwr"),
    (ALL, "gbmv gemm", "rrrrrrrrrrrwr"),
    (ALL, "gemv trmm trsm", "rrrrrrrrrwr"),
    (REAL, "ger spmv", "rrrrrrrwr"),
    (COMPLEX, "gerc geru hpmv", "rrrrrrrwr"),
    (COMPLEX, "hbmv", "rrrrrrrrrwr"),
    (COMPLEX, "hemm her2k", "rrrrrrrrrrwr"),
    (COMPLEX, "hemv herk", "rrrrrrrrwr"),
    (COMPLEX, "her", "rrrrrwr"),
    (REAL, "rot", "rwrwrrr"),
    (REAL, "sbmv", "rrrrrrrrrwr"),
    (ALL, "scal", "rrwr"),
    (REAL, "spr", "rrrrrw"),
    (ALL, "symm syr2k", "rrrrrrrrrrwr"),
    (ALL, "symv syrk", "rrrrrrrrwr"),
    (ALL, "trmv trsv", "rrrrrrwr"),
];

const CBLAS: Routines = &[(REAL, "dot", "-r-r-"), (COMPLEX, "dotc_sub dotu_sub", "-r-r-w")];

const LAPACK: Routines = &[
    (REAL, "bdsdc", "rrrwwwrwrwwwww"),
    (ALL, "bdsqr", "rrrrrwwwrwrwrww"),
    (ALL, "gbtrf", "rrrrwrww"),
    (ALL, "gbtrs gttrs", "rrrrrrrrwrw"),
    (ALL, "gebak trtrs", "rrrrrrrwrw"),
    (ALL, "gebal", "rrwrwwww"),
    (ALL, "gebrd", "rrwrwwwwwrw"),
    (ALL, "gecon", "rrrrrwwww"),
    (COMPLEX, "geev", "rrrwrwwrwrwrww"),
    (REAL, "geev", "rrrwrwwwrwrwrw"),
    (COMPLEX, "geevx", "rrrrrwrwwrwrwwwwwwwrww"),
    (REAL, "geevx", "rrrrrwrwwwrwrwwwwwwwrww"),
    (ALL, "gehrd", "rrrwrwwrw"),
    (ALL, "gelqf geqlf geqrf gerqf gesv sytrf sytrf_rook tzrzf", "rrwrwwrw"),
    (ALL, "gels", "rrrrwrwrwrw"),
    (COMPLEX, "gelsd", "rrrwrwrwrwwrwww"),
    (REAL, "gelsd", "rrrwrwrwrwwrww"),
    (COMPLEX, "gelsy", "rrrwrwrwrwwrww"),
    (REAL, "gelsy", "rrrwrwrwrwwrw"),
    (ALL, "gemqrt", "rrrrrrrrrrwrww"),
    (COMPLEX, "geqp3", "rrwrwwwrww"),
    (REAL, "geqp3", "rrwrwwwrw"),
    (ALL, "geqrt", "rrrwrwrww"),
    (ALL, "geqrt3", "rrwrwrw"),
    (COMPLEX, "gesdd", "rrrwrwwrwrwrwww"),
    (REAL, "gesdd", "rrrwrwwrwrwrww"),
    (COMPLEX, "gesvd", "rrrrwrwwrwrwrww"),
    (REAL, "gesvd", "rrrrwrwwrwrwrw"),
    (ALL, "getrf", "rrwrww"),
    (ALL, "getri", "rwrrwrw"),
    (ALL, "getrs larf sytrs sytrs_rook", "rrrrrrwrw"),
    (COMPLEX, "ggev ggev3", "rrrwrwrwwwrwrwrww"),
    (REAL, "ggev ggev3", "rrrwrwrwwwwrwrwrw"),
    (ALL, "gglse", "rrrwrwrwwwwrw"),
    (ALL, "gtsv", "rrwwwwrw"),
    (ALL, "gttrf", "rwwwwww"),
    (COMPLEX, "heev", "rrrwrwwrww"),
    (COMPLEX, "heevd", "rrrwrwwrwrwrw"),
    (COMPLEX, "heevr", "rrrrwrrrrrrwwwrwwrwrwrw"),
    (COMPLEX, "hegvd", "rrrrwrwrwwrwrwrw"),
    (COMPLEX, "hesv", "rrrwrwwrwrw"),
    (COMPLEX, "hetrd", "rrwrwwwwrw"),
    (COMPLEX, "hetrf hetrf_rook", "rrwrwwrw"),
    (COMPLEX, "hetri hetri_rook", "rrwrrww"),
    (COMPLEX, "hetrs hetrs_rook", "rrrrrrwrw"),
    (ALL, "lacpy", "rrrrrwr"),
    (ALL, "laic1", "rrrrrrwww"),
    (ALL, "larfg", "rwwrw"),
    (REAL, "orghr orglq orgqr", "rrrwrrwrw"),
    (REAL, "ormlq ormqr", "rrrrrrrrwrwrw"),
    (REAL, "ormrz", "rrrrrrrrrwrwrw"),
    (ALL, "posv", "rrrwrwrw"),
    (ALL, "potrf potri", "rrwrw"),
    (ALL, "potrs", "rrrrrwrw"),
    (ALL, "pstrf", "rrwrwwrww"),
    (ALL, "ptsv", "rrwwwrw"),
    (ALL, "pttrf", "rwww"),
    (COMPLEX, "pttrs", "rrrrrwrw"),
    (REAL, "pttrs", "rrrrwrw"),
    (REAL, "stebz", "rrrrrrrrrrwwwwwwww"),
    (REAL, "stegr", "rrrwwrrrrrwwwrwwrwrw"),
    (REAL, "stein", "rrrrrrrwrwwww"),
    (REAL, "stev", "rrwwwrww"),
    (REAL, "syev", "rrrwrwwrw"),
    (REAL, "syevd", "rrrwrwwrwrw"),
    (REAL, "syevr", "rrrrwrrrrrrwwwrwwrwrw"),
    (REAL, "sygvd", "rrrrwrwrwwrwrw"),
    (ALL, "sysv", "rrrwrwwrwrw"),
    (REAL, "sytrd", "rrwrwwwwrw"),
    (ALL, "sytri sytri_rook", "rrwrrww"),
    (ALL, "trcon", "rrrrrrwwww"),
    (ALL, "trsyl", "rrrrrrrrrwrww"),
    (ALL, "trtri", "rrrwrw"),
    (COMPLEX, "unghr unglq ungqr", "rrrwrrwrw"),
    (COMPLEX, "unmlq unmqr", "rrrrrrrrwrwrw"),
    (COMPLEX, "unmrz", "rrrrrrrrrwrwrw"),
];

/// Each under two names: a library with 64-bit indices adds `64_`.
pub fn routines() -> impl Iterator<Item = (String, (Runtime, Option<Signature>))> {
    let mut all = Vec::new();
    for (routines, before, after) in [(BLAS, "", "_"), (LAPACK, "", "_"), (CBLAS, "cblas_", "")] {
        for &(prefixes, roots, letters) in routines {
            let known = (Runtime::Silent, Some(Signature { letters, yields: Yield::Plain }));
            for root in roots.split(' ') {
                for name in prefixes.iter().map(|kind| format!("{before}{kind}{root}{after}")) {
                    all.extend([(format!("{name}64_"), known), (name, known)]);
                }
            }
        }
    }
    all.into_iter()
}
