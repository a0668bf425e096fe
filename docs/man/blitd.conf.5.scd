blitd.conf(5)

# NAME

blitd.conf - the configuration file of blitd

; body

# SEE ALSO

*blitd*(8)
