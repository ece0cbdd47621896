from jufa.features.kernels.matcher cimport Matches
from jufa.text.kernels.units cimport Units


cdef int keep_whole(Units units, Matches matches) except -1
