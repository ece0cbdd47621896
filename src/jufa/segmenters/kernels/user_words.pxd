from jufa.features.kernels.matcher cimport Matcher
from jufa.text.kernels.units cimport Units


cdef int keep_whole(Units units, Matcher matcher) except -1
