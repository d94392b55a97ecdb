AC_DEFUN([TA_MPI], [:])
