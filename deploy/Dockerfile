# From the top of the repository: docker build -f deploy/Dockerfile -t forkdx .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
# hadolint ignore=DL3008
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates tzdata \
    && rm -rf /var/lib/apt/lists/* && install -d -o 65532 -g 65532 /data
COPY --from=build /source/target/release/forkdx /usr/local/bin/
USER 65532:65532
WORKDIR /data
ENV FORKDX_LISTEN=0.0.0.0:7878
EXPOSE 7878
ENTRYPOINT ["forkdx"]
CMD ["serve", "--config", "/etc/forkdx/forkdx.toml", "--log-json"]
