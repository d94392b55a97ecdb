AC_DEFUN([TA_RCA], [:])
