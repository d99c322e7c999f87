"""The genetic orderer of Oufaida et al. (NLDB 2019), on DEAP."""
