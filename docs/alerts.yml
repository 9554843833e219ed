groups:
  - name: edgecrawl
    rules:
      - alert: EdgecrawlRoundOverdue
        # A new cron trigger can take 15 minutes to start.
        expr: time() - edgecrawl_crawl_next_round_timestamp_seconds > 20 * 60 or edgecrawl_crawl_stalled == 1
        for: 10m
        annotations:
          summary: "Crawl {{ or $labels.name $labels.crawl }} has not begun its round, or has stalled"

      - alert: EdgecrawlWall
        expr: edgecrawl_crawl_wall == 1
        annotations:
          summary: "Crawl {{ or $labels.name $labels.crawl }} met a wall ({{ $labels.reason }}), and its pages are going stale"

      - alert: EdgecrawlDestinationBehind
        # One that is catching up has less to do than it had.
        expr: edgecrawl_crawl_destination_pending > 0 and edgecrawl_crawl_destination_pending >= edgecrawl_crawl_destination_pending offset 15m
        for: 30m
        annotations:
          summary: "The destination of crawl {{ or $labels.name $labels.crawl }} is not catching up"

      - alert: EdgecrawlDatabaseFilling
        # At nine tenths it takes no new crawls.
        expr: edgecrawl_database_size_bytes / edgecrawl_database_limit_bytes > 0.8
        annotations:
          summary: "The database {{ $labels.binding }} is over four fifths full"
