# The root file system of hack/image, for those who build with a container engine.
FROM docker.io/library/debian:12 AS build
COPY . /src
RUN /src/hack/image --root /rootfs

FROM scratch
COPY --from=build /rootfs /
USER 65532:65532
ENV PATH=/usr/bin
ENTRYPOINT ["/usr/bin/coracle"]
CMD ["run"]
