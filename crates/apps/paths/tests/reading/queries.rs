//! Files of queries.

use deepen_paths::Point;
use deepen_paths::read::{self};

use crate::{MAZE, grid, network};

#[test]
fn a_faulty_scenario_row_spoils_no_other() {
    let text = "version 1.0\r\n\
        3\tmy maps/old 2.map\t5\t5\t0\t0\t4\t4\t8.00\r\n\
        0 x 5 5 0 0 1 1 2\n\
        0 x 9 9 0 0 4 4 8\n\
        0 x 5 5 0 0 4\n\
        (0,0) (4,4)\n";
    let rows = read::grid_queries(text.as_bytes(), &grid(MAZE)).unwrap();
    let summary = |row: &Result<read::Query<Point>, _>| {
        row.clone()
            .map(|query| (query.to, query.expected))
            .map_err(|error: deepen_paths::ReadError| error.line)
    };
    let end = Point::new(4, 4);
    assert_eq!(
        rows.iter().map(summary).collect::<Vec<_>>(),
        [
            Ok((end, Some(8.0))),
            Err(Some(3)),
            Err(Some(4)),
            Err(Some(5)),
            Ok((end, None))
        ]
    );
}

#[test]
fn network_queries_come_in_several_shapes() {
    let graph = network("a 1 2 5\n");
    let (one, two) = (graph.node("1").unwrap(), graph.node("2").unwrap());
    for text in [
        "1 2",
        "My queries\n1, 2\n",
        "source\ttarget\tcost\n1\t2\t5\n",
        "to;from\n2;1",
        "c x\np aux sp p2p 1\nq 1 2\n",
    ] {
        let rows = read::network_queries(text.as_bytes(), &graph).unwrap();
        assert_eq!(
            rows.into_iter()
                .map(|row| row.map(|query| (query.from, query.to)))
                .collect::<Vec<_>>(),
            [Ok((one, two))],
            "{text}"
        );
    }
    let rows = read::network_queries("8 9\n1\n1 2".as_bytes(), &graph).unwrap();
    assert_eq!(
        rows.iter().map(Result::is_ok).collect::<Vec<_>>(),
        [false, false, true]
    );
}

#[test]
fn a_header_orders_the_columns_of_queries_on_a_grid() {
    let ends = |text: &str| {
        let rows = read::grid_queries(text.as_bytes(), &grid(MAZE)).unwrap();
        Vec::from_iter(
            rows.into_iter()
                .map(|row| row.ok().map(|row| (row.from, row.to))),
        )
    };
    for text in [
        "Queries 2024\n1 0 4 2",
        "```\nx y x y\n1 0 4 2\n```",
        "start x,start y,goal x,goal y\n1,0,4,2",
        "1.0,0.0,4.0,2.0",
        "x1,x2,y1,y2\n1,4,0,2",
        "y1,x1,y0,x0\n2,4,0,1",
        "id;Start_Row;Start_Col;Goal_Row;Goal_Col\n7;0;1;2;4",
    ] {
        assert_eq!(
            ends(text),
            [Some((Point::new(1, 0), Point::new(4, 2)))],
            "{text}"
        );
    }
    assert_eq!(ends("1 0 a b\n1 0 4 2")[0], None);
}
