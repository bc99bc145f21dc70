from spritewright.models.graph_runner import GRAPHS
from spritewright_train.graphs import write_graphs

write_graphs(GRAPHS)
