//! Optimal search in little memory: IDA*, IDDFS and their cached and parallel variants.
