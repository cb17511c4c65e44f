Row=read_rows=None
