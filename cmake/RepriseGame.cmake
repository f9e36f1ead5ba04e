# What a game's own build needs. This file is installed with the package.

# Sets `result` to the flags that keep floating point exact across machines.
function(reprise_determinism_flags result)
    set(${result}
        -fno-fast-math -ffp-contract=off -fno-math-errno
        $<$<COMPILE_LANG_AND_ID:C,GNU>:-fexcess-precision=standard>
        PARENT_SCOPE)
endfunction()
