"""The graph orderer of Yin et al. (JAIR 2021) and the networks that it is compared with."""
